faro_preload(slow_disk)
