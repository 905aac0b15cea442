#include <locale.h>

/* Spreads value over bits such as "config:0-7,32-35". Returns whether it fits. */
static inline int pmu_detail_deposit(struct perf_event_attr *attr, char *bits, __u64 value)
{
	__u64 *word = !strncmp(bits, "config:", 7) ? &attr->config :
		      !strncmp(bits, "config1:", 8) ? &attr->config1 :
		      !strncmp(bits, "config2:", 8) ? &attr->config2 : NULL;
	__u64 mask = 0;

	if (!word)
		return !value;
	bits = strchr(bits, ':');
	do {
		unsigned long first, last;

		if (!isdigit((unsigned char)bits[1]))
			return 0;
		first = strtoul(bits + 1, &bits, 10);
		last = *bits == '-' ? strtoul(bits + 1, &bits, 10) : first;
		if (first > last || last > 63)
			return 0;
		mask |= ~0ULL << first & ~0ULL >> (63 - last);
	} while (*bits == ',');
	for (; mask; mask &= mask - 1, value >>= 1) {
		if (value & 1)
			*word |= mask & -mask;
	}
	return !*bits && !value;
}

/* Sets a term such as "umask=0x3" or "edge". Returns whether the PMU takes it. */
static inline int pmu_detail_term(struct pmu_detail_search *s, struct pmu_encoding *out, char *term)
{
	char *number = strchr(term, '='), *end, file[300], bits[1024];
	__u64 value = 1;

	if (number) {
		*number++ = '\0';
		errno = 0;
		value = strtoull(number, &end, strncasecmp(number, "0x", 2) ? 10 : 16);
		if (!isdigit((unsigned char)*number) || *end || errno)
			return 0;
	}
	snprintf(file, sizeof(file), "format/%.255s", term);
	if (pmu_detail_read(s, PMU_DETAIL_PMUS, out->pmu, file, bits))
		return pmu_detail_deposit(&out->attr, bits, value);
	if (!strcmp(term, "period")) {
		if (!out->attr.sample_period)
			out->attr.sample_period = value;
		return 1;
	}
	snprintf(bits, sizeof(bits), "%.255s:0-63", term);
	return !strncmp(term, "config", 6) && pmu_detail_deposit(&out->attr, bits, value);
}

/* A copy that lasts as long as the program. Each unit is kept once; NULL if there is no room. */
static inline const char *pmu_detail_keep(const char *unit)
{
	static char *units[64];

	for (int i = 0; i < 64; i++) {
		char *kept = __atomic_load_n(&units[i], __ATOMIC_ACQUIRE);
		char *copy = kept ? NULL : (char *)malloc(strlen(unit) + 1);

		if (copy) {
			memcpy(copy, unit, strlen(unit) + 1);
			kept = __sync_val_compare_and_swap(&units[i], (char *)NULL, copy);
			if (!kept)
				return copy;
			free(copy);
		}
		if (!kept || !strcmp(kept, unit))
			return kept;
	}
	return NULL;
}

/* Completes an encoding from its PMU's alias. Returns whether the files were well formed. */
static inline int pmu_detail_read_alias(struct pmu_detail_search *s, struct pmu_encoding *out,
					const char *alias)
{
	char file[300], text[1024], term[1024], *end;
	int n, terms = 0;

	snprintf(file, sizeof(file), "events/%.255s", alias);
	pmu_detail_read(s, PMU_DETAIL_PMUS, out->pmu, file, text);
	for (const char *at = text; *at; at += n + strspn(at + n, ", "), terms++) {
		if (sscanf(at, " %1023[^, ]%n", term, &n) != 1 || !pmu_detail_term(s, out, term))
			return 0;
	}

	snprintf(file, sizeof(file), "events/%.255s.scale", alias);
	if (pmu_detail_read(s, PMU_DETAIL_PMUS, out->pmu, file, text) && text[0]) {
		/* strtod() expects the decimal point of the program's locale. */
		end = strchr(text, '.');
		if (end)
			*end = localeconv()->decimal_point[0];
		out->scale = strtod(text, &end);
		if (*end || !__builtin_isfinite(out->scale))
			return 0;
	}

	snprintf(file, sizeof(file), "events/%.255s.unit", alias);
	pmu_detail_read(s, PMU_DETAIL_PMUS, out->pmu, file, text);
	out->unit = pmu_detail_keep(text);

	/* The cpumask of Arm's SPE only lists the CPUs that have it. */
	pmu_detail_read(s, PMU_DETAIL_PMUS, out->pmu, "cpumask", text);
	out->cpu_wide = text[0] && strncmp(out->pmu, "arm_spe", 7) != 0;
	return terms && out->unit;
}

/* Whether a file in a PMU's events folder only describes an alias. */
static inline int pmu_detail_describes(const char *file)
{
	const char *end = strrchr(file, '.');

	return end && (!strcmp(end, ".scale") || !strcmp(end, ".unit") ||
		       !strcmp(end, ".per-pkg") || !strcmp(end, ".snapshot"));
}

/* Adds each alias that matches the row's, on each instance of its PMU. */
static inline void pmu_detail_alias(struct pmu_detail_search *s, const struct pmu_detail_row *row)
{
	char pmu[256] = "";

	s->if_none = PMU_ABSENT;
	while (pmu_detail_next_pmu(s, row->pmu, pmu)) {
		char events[300], alias[256] = "";

		s->if_none = PMU_NOT_ON_THIS_CPU;
		snprintf(events, sizeof(events), "%s/events", pmu);
		while (pmu_detail_next(s, events, alias)) {
			if (pmu_detail_describes(alias) || !pmu_detail_matches(row->alias, alias))
				continue;
			if (pmu_detail_add(s, row, pmu, 0) && s->count <= s->capacity &&
			    !pmu_detail_read_alias(s, &s->out[s->count - 1], alias))
				s->error = PMU_BAD_FILE;
		}
	}
}
