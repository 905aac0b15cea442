/* A guest may see one plain PMU in place of the core types: some rows' alias, or Arm's. */
static inline void pmu_detail_hybrid(struct pmu_detail_search *s, const struct pmu_detail_row *row)
{
	if (pmu_detail_has(row, s->model) && !pmu_detail_add(s, row, row->pmu, 1) &&
	    !s->count && row->alias && !pmu_detail_add(s, row, row->alias, 0) &&
	    !pmu_detail_add(s, row, "armv8_pmuv3", 0))
		pmu_detail_add(s, row, "armv8_pmuv3_0", 0);
}
