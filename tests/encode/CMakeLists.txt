pmucat_test(encode attr.cpp diagnostics.cpp events.cpp filters.cpp groups.cpp libpfm_pmus.cpp limits.cpp misreadings.cpp notes.cpp
            other_tools.cpp perf_spelling.cpp properties.cpp real_kernel.cpp spellings.cpp terms.cpp umask_sums.cpp)
# These replace operator new, and run under ThreadSanitizer.
pmucat_test(encode_allocations allocations.cpp)
pmucat_test(encode_threads threads.cpp)
