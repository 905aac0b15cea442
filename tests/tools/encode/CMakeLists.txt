pmucat_test(pmu_encode pmu_encode.cpp)
add_dependencies(pmu_encode_test pmu-encode)
