pmucat_component(attr to_attr.cpp)
