// Tables from and to Arrow's C Stream interface, with no Arrow library: `import_arrow` and `export_arrow`.
#pragma once

#include <mullion/arrow/export.hpp>
#include <mullion/arrow/import.hpp>
