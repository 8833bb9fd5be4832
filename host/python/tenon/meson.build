# This folder of the build tree is the package, ready to import. A wheel holds the same files.
python_folder = python.get_install_dir(pure: false) / 'tenon'

python_package = [
  custom_target(
    output: '_declarations.py',
    depfile: '_declarations.d',
    command: python_declaring,
    build_by_default: true,
    install: is_wheel,
    install_dir: python_folder,
  ),
  # One file with all of the calls, so that it can never meet another installation's library.
  shared_module(
    'libtenon',
    python_glue,
    name_prefix: '',
    objects: [libtenon.extract_all_objects(recursive: true), libtenon_inline.extract_all_objects(recursive: true)],
    c_args: strict_warnings,
    dependencies: [platform, inih],
    # The inline calls are not marked for export.
    link_args: is_windows ? ['-Wl,--export-all-symbols'] : [],
    install: is_wheel,
    install_dir: python_folder,
  ),
]

python_sources = files(
  '__init__.py',
  '_arrays.py',
  '_declarations.pyi',
  '_definitions.py',
  '_handle.py',
  '_native.py',
  '_sections.py',
  '_session.py',
  'actors.py',
  'bodies.py',
  'building.py',
  'chunks.py',
  'errors.py',
  'events.py',
  'joints.py',
  'levels.py',
  'py.typed',
  'queries.py',
  'ragdolls.py',
  'simulation.py',
  'vectors.py',
  'vehicles.py',
  'walking.py',
)

# The library looks for plugins in a folder beside itself.
if is_wheel
  python.install_sources(python_sources, pure: false, subdir: 'tenon')
  plugin_folder = python_folder / import('fs').name(plugin_folder)
else
  foreach source : python_sources
    python_package += import('fs').copyfile(source)
  endforeach
  if not is_windows
    run_command('ln', '-sfn', '../../../plugins', meson.current_build_dir() / 'tenon', check: true)
  endif
endif
