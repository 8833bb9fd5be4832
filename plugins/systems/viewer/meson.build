viewer_dependencies = [
  dependency('sdl2', version: '>=2.0.14', include_type: 'system', required: get_option('viewer')),
  dependency('gl', required: get_option('viewer')),
  dependency('libpng', include_type: 'system', required: get_option('viewer')),
]
has_viewer = true
foreach library : viewer_dependencies
  has_viewer = has_viewer and library.found()
endforeach

if has_viewer
  viewer_includes = declare_dependency(include_directories: '.')
  viewer_input = files('input.c', 'spare_keys.c')
  plugins += {
    'viewer': {
      'sources': viewer_input + files(
        'camera.c',
        'drag.c',
        'draw/font.c',
        'draw/models.c',
        'draw/overlay.c',
        'draw/projection.c',
        'draw/renderer.c',
        'draw/shaders.c',
        'draw/sketch.c',
        'figures.c',
        'frames.c',
        'hud.c',
        'level_picture.c',
        'object_picture.c',
        'palette.c',
        'pilot.c',
        'plugin.c',
        'settings.c',
        'window.c',
      ),
      'dependencies': viewer_dependencies + [viewer_includes],
    },
  }
endif
