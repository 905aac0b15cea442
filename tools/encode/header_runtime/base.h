#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <linux/perf_event.h>

#define PMU_UNUSED __attribute((unused))
#define PMU_DETAIL_PMUS "bus/event_source/devices/"

enum {
	PMU_NOT_ON_THIS_CPU = -4, PMU_UNKNOWN_CPU = -5, PMU_ABSENT = -7,
	PMU_SEVERAL_ENCODINGS = -12, PMU_BAD_FILE = -14, PMU_INVALID_ARGUMENT = -16
};

struct pmu_encoding {
	struct perf_event_attr attr;
	char pmu[256], cpus[1024];	/* cpus is a list such as "0-3,8", or "" for all */
	int cpu_wide;			/* Open attr on each of cpus, with pid -1 */
	double scale;			/* A count times scale is in unit */
	const char *unit;
};

struct pmu_detail_search {
	const char *sysfs, *model, *const *cpus;
	struct pmu_encoding *out;
	int capacity, count, error, if_none;
};

struct pmu_detail_row {
	const char *models, *pmu, *alias;	/* The model "*" is any CPU that is not listed */
	__u64 type, config, config1;
	void (*find)(struct pmu_detail_search *s, const struct pmu_detail_row *row);
	void (*modify)(struct pmu_encoding *out);
};

struct pmu_event {
	const char *name, *label, *const *cpus;	/* label is its name= term, or else its name */
	const char *(*model)(struct pmu_detail_search *s, const char *cpu);
	const struct pmu_detail_row *rows;
};

/* Reads a line of at most 1022 bytes. Returns whether the file exists. */
static inline int pmu_detail_read(struct pmu_detail_search *s, const char *dir, const char *name,
				  const char *file, char *text)
{
	char path[4096];
	int fits = snprintf(path, sizeof(path), "%s/%s%s/%s", s->sysfs, dir, name, file) < 4096;
	FILE *stream = fits ? fopen(path, "re") : NULL;

	if (!stream || !fgets(text, 1024, stream))
		text[0] = '\0';
	if (stream ? ferror(stream) || strlen(text) == 1023 : !fits || errno != ENOENT)
		s->error = PMU_BAD_FILE;
	text[strcspn(text, "\r\n")] = '\0';
	return stream && !fclose(stream);
}

static inline int pmu_detail_has(const struct pmu_detail_row *row, const char *model)
{
	char word[260];

	snprintf(word, sizeof(word), ";%.*s;", (int)strcspn(model, " ") & 255, model);
	return !row->models[0] || strstr(row->models, word);
}

/* Adds an encoding, with the type and CPUs of pmu if that is not NULL. */
static inline int pmu_detail_add(struct pmu_detail_search *s, const struct pmu_detail_row *row,
				 const char *pmu, int hybrid)
{
	struct pmu_encoding *out = &s->out[s->count < s->capacity ? s->count : 0];
	char text[1024] = "0", *end;
	int no_cpus = pmu && pmu_detail_read(s, PMU_DETAIL_PMUS, pmu, "cpus", text) && !text[0];
	int found = !pmu || (!no_cpus && pmu_detail_read(s, PMU_DETAIL_PMUS, pmu, "type", text));
	__u64 type = strtoull(text, &end, 10);

	s->if_none = PMU_ABSENT;
	if (!found)
		return 0;
	if (end == text || *end || type >> 32)
		s->error = PMU_BAD_FILE;
	memset(out, 0, sizeof(*out));
	out->attr.size = sizeof(out->attr);
	out->attr.type = (__u32)(pmu && row->type == PERF_TYPE_RAW ? type : row->type);
	out->attr.config = row->config | (hybrid && row->type != PERF_TYPE_RAW ? type << 32 : 0);
	out->attr.config1 = row->config1;
	snprintf(out->pmu, sizeof(out->pmu), "%.255s", pmu ? pmu : row->pmu);
	if (pmu && !pmu_detail_read(s, PMU_DETAIL_PMUS, pmu, "cpumask", out->cpus))
		pmu_detail_read(s, PMU_DETAIL_PMUS, pmu, "cpus", out->cpus);
	row->modify(out);
	return ++s->count;
}

/* Returns how many PMUs have the event, or a PMU_* code. cpu and sysfs are NULL for this host. */
static PMU_UNUSED int pmu_encode_all(const struct pmu_event *event, const char *cpu,
				     const char *sysfs, struct pmu_encoding *out, int capacity)
{
	struct pmu_detail_search s = { sysfs ? sysfs : "/sys", "*", NULL, out, capacity, 0, 0, 0 };

	if (!event || !out || capacity < 1)
		return PMU_INVALID_ARGUMENT;
	s.cpus = event->cpus;
	s.model = event->model ? event->model(&s, cpu) : "*";
	s.if_none = s.model && s.model[0] != '*' ? PMU_NOT_ON_THIS_CPU : PMU_UNKNOWN_CPU;
	for (const struct pmu_detail_row *row = event->rows; s.model && row->models; row++)
		if (row->find)
			row->find(&s, row);
		else if (pmu_detail_has(row, s.model))
			pmu_detail_add(&s, row, NULL, 0);
	if (s.error || !s.count)
		return s.error ? s.error : s.if_none;
	return s.count <= capacity ? s.count : (int)PMU_SEVERAL_ENCODINGS;
}

/* The attr of an event that one PMU of this host has. Returns 0 or a PMU_* code. */
static PMU_UNUSED int pmu_encode(const struct pmu_event *event, struct perf_event_attr *attr)
{
	struct pmu_encoding found;
	int count = pmu_encode_all(event, NULL, NULL, attr ? &found : NULL, 1);

	if (count > 0)
		*attr = found.attr;
	return count > 0 ? 0 : count;
}

/* Whether cpu is among the encoding's cpus. */
static PMU_UNUSED int pmu_has_cpu(const struct pmu_encoding *encoding, int cpu)
{
	char *end;

	for (const char *at = encoding->cpus; *at; at = *end ? end + 1 : end) {
		long first = strtol(at, &end, 10);
		long last = *end == '-' ? strtol(end + 1, &end, 10) : first;

		if (end != at && first <= cpu && cpu <= last)
			return 1;
	}
	return !encoding->cpus[0];
}

/* The cpus of a package's or a device's PMU only say where to open it, so cpu rules none out. */
static inline int pmu_detail_choose(const struct pmu_encoding *found, int count, int cpu,
				    struct perf_event_attr *attr)
{
	const struct pmu_encoding *chosen = NULL;

	for (int i = 0; i < count; i++) {
		if (!found[i].cpu_wide && !pmu_has_cpu(&found[i], cpu))
			continue;
		if (chosen)
			return PMU_SEVERAL_ENCODINGS;
		chosen = &found[i];
	}
	if (!chosen)
		return PMU_NOT_ON_THIS_CPU;
	*attr = chosen->attr;
	return 0;
}

/* The attr that counts an event on one CPU of this host. Returns 0 or a PMU_* code. */
static PMU_UNUSED int pmu_encode_on_cpu(const struct pmu_event *event, int cpu,
					struct perf_event_attr *attr)
{
	struct pmu_encoding found[8];
	int count = pmu_encode_all(event, NULL, NULL, attr && cpu >= 0 ? found : NULL, 8);

	return count > 0 ? pmu_detail_choose(found, count, cpu, attr) : count;
}

static PMU_UNUSED int pmu_should_skip(int code)
{
	return code == PMU_NOT_ON_THIS_CPU || code == PMU_UNKNOWN_CPU || code == PMU_ABSENT;
}

static PMU_UNUSED const char *pmu_strerror(int code)
{
	return code == PMU_NOT_ON_THIS_CPU ? "this CPU lacks the event" :
	       code == PMU_UNKNOWN_CPU ? "the header was not made for this CPU" :
	       code == PMU_ABSENT ? "this kernel does not show the event's PMU" :
	       code == PMU_SEVERAL_ENCODINGS ? "more PMUs have the event than there is room for" :
	       code == PMU_BAD_FILE ? "a file in sysfs is unreadable or malformed" :
	       code < 0 ? "invalid argument" : "success";
}
