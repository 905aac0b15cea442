pmucat_small_unit(machine alias.cpp cpu_rules.cpp generic.cpp layout.cpp machine.cpp pmu.cpp pmu_event.cpp
                  system.cpp system_pmus.cpp tracefs.cpp unknown_cpu.cpp)
# Apart, so that a program that only opens encodings links no tables.
pmucat_small_unit(machine_basics event_text.cpp host_model.cpp pmu_name.cpp)
pmucat_small_unit(pmu_rules pmu_rules.cpp)
