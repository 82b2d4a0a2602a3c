# docs/diagnostics.md has one row for each code, in order, with its number and severity.
file(READ "${source}/include/losable/code_table.h" table)
string(REGEX MATCHALL "X\\([0-9]+, [a-z_]+, [a-z]+" codes "${table}")
list(TRANSFORM codes REPLACE "X\\(|," "")

file(READ "${source}/docs/diagnostics.md" page)
string(REGEX MATCHALL "[0-9]+ \\| `[a-z_]+` \\| [a-z]+" rows "${page}")
list(TRANSFORM rows REPLACE " \\||`" "")

if(NOT codes OR NOT rows STREQUAL codes)
    message(FATAL_ERROR "docs/diagnostics.md lists\n${rows}\nbut the codes are\n${codes}")
endif()
