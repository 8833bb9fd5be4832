plugins += {'buoyancy': {'sources': files('cells.c', 'liquid.c', 'plugin.c', 'plunge.c', 'water_load.c')}}
