# The pipeline that the generator, the importers and the run-time loader share. Its files use the same few containers, so
# they compile several times faster as one unit.
add_library(pmucat_codegen OBJECT arm_telemetry.cpp
            arm_tree.cpp corrections.cpp descriptions.cpp extra_events.cpp file.cpp filters.cpp
            intel_metrics.cpp intel_tree.cpp json.cpp json_tree.cpp metrics.cpp
            layout.cpp linux_tree.cpp map_file.cpp model_builder.cpp pack.cpp raw_event.cpp
            record.cpp rules.cpp sources.cpp terms.cpp traits.cpp unpack.cpp vendor_text.cpp)
set_target_properties(pmucat_codegen PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
