box3d = dependency(
  'box3d',
  method: 'cmake',
  modules: 'box3d::box3d',
  include_type: 'system',
  required: get_option('box3d'),
)
if box3d.found()
  box3d = declare_dependency(link_args: engine_paths.get('box3d', []), dependencies: box3d)
  engines += {'box3d': box3d}
  plugins += {
    'box3d': {
      'sources': files('contacts.c', 'engine.c', 'joints.c', 'plugin.c', 'shapes.c', 'surfaces.c', 'tiles.c'),
      'dependencies': [adapting, box3d, dependency('threads'), stays_loaded],
    },
  }
endif
