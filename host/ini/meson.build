ini_sources = files(
  'ini_file.c',
  'name_table.c',
  'own_sections.c',
  'sections.c',
  'units.c',
  'value.c',
  'variants.c',
)
