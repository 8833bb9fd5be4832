# A subproject's installation is its parent's.
if not meson.is_subproject()
  test_programs += {
    'install/install': {
      'sources': files('install.c'),
      'dependencies': [build_facts],
      'depends': [tenon_command],
    },
  }
endif

# The install test builds it as a user does. This gives the linter its flags.
executable('windy_game', 'windy_game.c', dependencies: tenon_record)
