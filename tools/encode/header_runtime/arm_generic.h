/* Before Linux 6.6, a generic event cannot be aimed at one Arm core type. Its own code can. */
static inline void pmu_detail_arm_generic(struct pmu_detail_search *s,
					  const struct pmu_detail_row *row)
{
	static const char *const names[] = {
		"events/cpu_cycles", "events/inst_retired", "events/l1d_cache",
		"events/l1d_cache_refill", "events/br_retired", "events/br_mis_pred",
		"events/bus_cycles", "events/stall_frontend", "events/stall_backend" };
	char text[1024];
	int i = s->count, major = 9, minor = 0;

	pmu_detail_arm(s, row);
	if (s->count > i && pmu_detail_read(s, "../proc/", "sys/kernel", "osrelease", text))
		sscanf(text, "%d.%d", &major, &minor);
	for (; i < s->count && i < s->capacity && major * 100 + minor < 606; i++)
		if (s->out[i].attr.config >> 32 && row->config < 9 &&
		    pmu_detail_read(s, PMU_DETAIL_PMUS, s->out[i].pmu, names[row->config], text)) {
			s->out[i].attr.type = (__u32)(s->out[i].attr.config >> 32);
			s->out[i].attr.config = strtoull(text + strcspn(text, "0"), NULL, 16);
		}
}
