# What a common string runs is compiled for speed. Rare forms and error messages are compiled for size.
pmucat_unit(encode emit.cpp encode.cpp filters.cpp modifiers.cpp names.cpp request.cpp resolve.cpp resolve_name.cpp
            resolve_pmu.cpp settings.cpp terms.cpp)
target_compile_options(pmucat_encode PRIVATE ${pmucat_hot_flags})
pmucat_small_unit(encode_rest alias_pattern.cpp cpu_term.cpp groups.cpp no_effect.cpp other_tools.cpp portable.cpp
                  prefix.cpp prefix_pmus.cpp resolve_constant.cpp resolve_number.cpp umask_numbers.cpp umask_part.cpp
                  umask_rules.cpp umask_sums.cpp umasks.cpp uncore_modifiers.cpp unknown_name.cpp unknown_pmu.cpp
                  unknown_term.cpp)
pmucat_small_unit(explain canonical.cpp explain.cpp stands_for.cpp)
pmucat_small_unit(notes doubtful_units.cpp notes.cpp)
pmucat_small_unit(table_events table_events.cpp)
pmucat_small_unit(events events.cpp)
pmucat_small_unit(parse_events parse_events.cpp)
