# What a common string runs is compiled for speed. Rare forms and error messages are compiled for size.
pmucat_unit(encode emit.cpp encode.cpp filters.cpp modifiers.cpp names.cpp request.cpp resolve.cpp resolve_name.cpp
            resolve_pmu.cpp settings.cpp terms.cpp)
target_compile_options(pmucat_encode PRIVATE ${pmucat_hot_flags})
pmucat_small_unit(encode_rest alias_pattern.cpp cpu_term.cpp groups.cpp no_effect.cpp portable.cpp prefix.cpp
                  prefix_pmus.cpp resolve_constant.cpp resolve_number.cpp uncore_modifiers.cpp
                  umasks/combine.cpp umasks/numbers.cpp umasks/part.cpp umasks/rules.cpp umasks/sums.cpp
                  diagnose/other_tools.cpp diagnose/unknown_name.cpp diagnose/unknown_pmu.cpp diagnose/unknown_term.cpp)
pmucat_small_unit(explain canonical.cpp explain.cpp stands_for.cpp)
pmucat_small_unit(notes diagnose/doubtful_units.cpp diagnose/notes.cpp)
pmucat_small_unit(table_events table_events.cpp)
pmucat_small_unit(events events.cpp levels.cpp)
pmucat_small_unit(parse_events parse_events.cpp)
