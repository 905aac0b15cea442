pmucat_component(c_api
  error.cpp
  group.cpp
  group_events.cpp
  machine.cpp
  trace.cpp
)
