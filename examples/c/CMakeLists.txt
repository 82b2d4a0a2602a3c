losable_executable(minimap_in_c minimap.c)
target_link_libraries(minimap_in_c PRIVATE losable::dll)
set_target_properties(minimap_in_c PROPERTIES C_STANDARD 90 C_EXTENSIONS OFF)
