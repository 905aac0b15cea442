pmucat_component(c_api
  encodings.cpp
  error.cpp
  group.cpp
  group_events.cpp
  machine.cpp
  trace.cpp
)
