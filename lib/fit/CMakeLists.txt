pmucat_component(fit assign.cpp demand.cpp fit.cpp judge.cpp trial.cpp)
