# What `tenon new KIND` writes: the files of project/, and these.
templates = {
  'world': ['build.c', 'courtyard.h', 'plugin.c', 'queries.c', 'try.ini'],
  'mover': ['plugin.c', 'try.ini'],
  'solver': ['bodies.c', 'contacts.c', 'plugin.c', 'solver.h', 'step.c', 'touches.c', 'try.ini'],
  'system': ['pad.h', 'plugin.c', 'try.ini'],
}
shared_templates = ['README.md.in', 'exports.map', 'meson.build.in']
template_folder = meson.current_source_dir()
