plugins += {'buoyancy': {'sources': files('liquid.c', 'plugin.c', 'water_load.c')}}
