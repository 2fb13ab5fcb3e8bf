faro_preload(sync_recorder)
