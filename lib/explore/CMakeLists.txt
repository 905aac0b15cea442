pmucat_unit(explore all_models.cpp decode.cpp list.cpp namer.cpp pmu_events.cpp pmu_rules.cpp raw_input.cpp)
pmucat_small_unit(search descriptions.cpp)
