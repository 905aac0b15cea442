#include <ctype.h>
#include <dirent.h>
#include <fnmatch.h>

/* Orders names so that uncore_cha_2 comes before uncore_cha_10. */
static inline int pmu_detail_before(const char *a, const char *b)
{
	return strlen(a) != strlen(b) ? strlen(a) < strlen(b) : strcmp(a, b) < 0;
}

/* Steps name, which starts as "", through a folder below that of the PMUs. Returns 0 at the end. */
static inline int pmu_detail_next(struct pmu_detail_search *s, const char *sub, char *name)
{
	char path[4096], next[256] = "";
	int fits = snprintf(path, sizeof(path), "%s/%s%s", s->sysfs, PMU_DETAIL_PMUS, sub) < 4096;
	DIR *dir = fits ? opendir(path) : NULL;
	const struct dirent *entry;

	if (!dir) {
		if (!fits || errno != ENOENT)
			s->error = PMU_BAD_FILE;
		return 0;
	}
	while ((entry = readdir(dir))) {
		if (entry->d_name[0] != '.' && pmu_detail_before(name, entry->d_name) &&
		    (!next[0] || pmu_detail_before(entry->d_name, next)))
			snprintf(next, sizeof(next), "%.255s", entry->d_name);
	}
	closedir(dir);
	memcpy(name, next, sizeof(next));
	return name[0] != '\0';
}

/* The pattern is in lower case. */
static inline int pmu_detail_matches(const char *pattern, const char *name)
{
	char lower[256] = "";

	for (int i = 0; name[i] && i < 255; i++)
		lower[i] = (char)tolower((unsigned char)name[i]);
	return !fnmatch(pattern, lower, 0);
}

/* Whether pmu is kind and an instance number, such as "3", "_3", "_1f00" or "0_1". */
static inline int pmu_detail_is_instance(const char *kind, const char *pmu)
{
	const char *digits = "0123456789", *at;
	size_t n = strlen(kind);

	if (strncasecmp(pmu, kind, n) != 0 || !pmu[n])
		return 0;
	at = pmu + n;
	if (*at == '_') {
		at++;
		if (!at[strspn(at, "0123456789abcdef")])
			return strlen(at) > 2 || strpbrk(at, digits);
	} else if (strchr(digits, at[-1])) {
		return 0;
	}
	n = strspn(at, digits);
	if (n && at[n] == '_' && at[n + 1])
		n += 1 + strspn(at + n + 1, digits);
	return n && !at[n];
}

/* Steps pmu, which starts as "", to the next PMU that has one of the names. */
static inline int pmu_detail_next_pmu(struct pmu_detail_search *s, const char *names, char *pmu)
{
	char kind[256];
	int n;

	while (pmu_detail_next(s, "", pmu)) {
		for (const char *at = names; sscanf(at, "%255s%n", kind, &n) == 1; at += n) {
			if (pmu_detail_matches(kind, pmu) || pmu_detail_is_instance(kind, pmu))
				return 1;
		}
	}
	return 0;
}
