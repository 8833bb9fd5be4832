test_programs += {'terrain/ground': {'sources': files('ground.c')}}
if terrain_png.found()
  test_programs += {'terrain/images': {'sources': files('images.c'), 'dependencies': [terrain_png]}}
endif
