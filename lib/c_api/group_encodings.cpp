// Apart from group.cpp, which then links no encoder.
#include "lib/c_api/encodings.hpp"
#include "lib/c_api/group.hpp"

pmucat_group* pmucat_group_open_encodings(const pmucat_encodings* encodings, pmucat_error* error) {
  return pmucat::c_api::handle_of<pmucat_group>(error, [&]() -> pmucat::Result<pmucat::Group> {
    if (encodings == nullptr) return pmucat::c_api::null_argument("encodings");
    return pmucat::Group::open(encodings->to_open());
  });
}

int pmucat_open_counter(const pmucat_encodings* encodings, size_t index, pid_t pid, int cpu, int leader, unsigned flags,
                        int* fd, pmucat_error* error) {
  return pmucat::c_api::status_of(error, [&]() -> pmucat::Result<void> {
    if (auto checked = pmucat::c_api::check_encoding_index(encodings, index); !checked) return checked;
    if (fd == nullptr) return pmucat::c_api::null_argument("fd");
    if ((flags & ~(PMUCAT_COUNTER_INHERIT | PMUCAT_COUNTER_ENABLE_ON_EXEC)) != 0) {
      return pmucat::Error{pmucat::Code::invalid_argument, "flags must be 0 or any of PMUCAT_COUNTER_*"};
    }
    const pmucat::CounterTarget target{.pid = pid,
                                       .cpu = cpu,
                                       .leader = leader,
                                       .inherit = (flags & PMUCAT_COUNTER_INHERIT) != 0,
                                       .enable_on_exec = (flags & PMUCAT_COUNTER_ENABLE_ON_EXEC) != 0};
    auto opened = pmucat::open_counter(encodings->to_open()[index], target);
    if (!opened) return std::move(opened).error();
    *fd = *opened;
    return {};
  });
}
