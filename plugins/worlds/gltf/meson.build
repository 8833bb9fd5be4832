jansson = dependency('jansson', required: get_option('gltf'))
# Debian's package has no pkg-config file.
meshoptimizer = cc.find_library(
  'meshoptimizer',
  has_headers: 'meshoptimizer.h',
  required: get_option('meshoptimizer'),
)

if jansson.found()
  plugins += {
    'gltf': {
      'sources': files(
        'accessors.c',
        'bodies.c',
        'buffers.c',
        'document.c',
        'entries.c',
        'filters.c',
        'import.c',
        'joints.c',
        'layers.c',
        'motion.c',
        'nodes.c',
        'objects.c',
        'plugin.c',
        'roles.c',
        'shapes.c',
        'soup.c',
        'surfaces.c',
        'transform.c',
        'views.c',
      ),
      'dependencies': [
        jansson,
        meshoptimizer,
        declare_dependency(compile_args: meshoptimizer.found() ? ['-DHAS_MESHOPTIMIZER'] : []),
      ],
    },
  }
endif
