pmucat_small_unit(machine alias.cpp cpu_rules.cpp layout.cpp machine.cpp pmu.cpp
                  system.cpp system_pmus.cpp tracefs.cpp unknown_cpu.cpp)
pmucat_unit(machine_names generic.cpp pmu_event.cpp)
# Apart, so that a program that only opens encodings links no tables.
pmucat_small_unit(machine_basics event_text.cpp host_model.cpp pmu_name.cpp)
pmucat_small_unit(pmu_rules pmu_rules.cpp)
