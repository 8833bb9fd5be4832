if has_viewer
  test_programs += {
    'viewer/gamepad': {
      'sources': files('gamepad.c') + viewer_input,
      'dependencies': viewer_dependencies + [viewer_includes],
    },
    'viewer/window': {
      'sources': files('desktop.c', 'window.c'),
      'dependencies': viewer_dependencies,
      'depends': [tenon_command] + fixture_targets,
    },
  }
endif
