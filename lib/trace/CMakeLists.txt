pmucat_component(trace
  clock.cpp control.cpp folder.cpp mapped_file.cpp metadata.cpp segment.cpp selection.cpp session.cpp stream.cpp
  thread.cpp tracepoint.cpp tracer.cpp
)
# Only a program that traces links any of it, and such a program needs all of it.
set_target_properties(pmucat_trace PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
