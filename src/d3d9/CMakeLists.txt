losable_library(d3d9
    description.cpp
    device_state.cpp
    format.cpp
    hresult.cpp
    parameters.cpp
    state_defaults.cpp)
target_link_libraries(losable_d3d9 PUBLIC losable::core)
