pmucat_component(c_api
  error.cpp
)
