pmucat_small_unit(fit assign.cpp demand.cpp fit.cpp judge.cpp trial.cpp)
