#include "report/file.hpp"
