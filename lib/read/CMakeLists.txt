pmucat_unit(read arm_events.cpp attrs.cpp fast_path.cpp group.cpp guarded_read.cpp host.cpp open_counter.cpp
            open_error.cpp plan.cpp slow_read.cpp start.cpp)
# Apart, so that a program that opens encodings links no tables.
pmucat_component(read_events events.cpp)
