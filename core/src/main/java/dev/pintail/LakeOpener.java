package dev.pintail;

import dev.pintail.model.LakeConfig;
import dev.pintail.storage.Storage;

/** Opens lakes with the given storage. Programs that trace or test Pintail supply their own. */
public interface LakeOpener {
  Lake open(LakeConfig config, Storage storage);
}
