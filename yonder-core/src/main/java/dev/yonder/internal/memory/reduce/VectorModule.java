package dev.yonder.internal.memory.reduce;

import java.util.Optional;

/** Finds the module of the Vector API. */
final class VectorModule {
    private static final String NAME = "jdk.incubator.vector";
    private static final String LOADER_PACKAGE = "jdk.internal.module";

    private VectorModule() {}

    /**
     * Gives the module if the JVM was started with it, or exports the package that can load it, as the launcher
     * arranges.
     */
    static Optional<Module> find() {
        Optional<Module> added = ModuleLayer.boot().findModule(NAME);
        if (added.isPresent() || !Object.class.getModule().isExported(LOADER_PACKAGE, VectorModule.class.getModule())) {
            return added;
        }
        try {
            return Optional.of((Module) Class.forName(LOADER_PACKAGE + ".Modules")
                    .getMethod("loadModule", String.class)
                    .invoke(null, NAME));
        } catch (ReflectiveOperationException changedInThisJdk) {
            // The loops over arrays give the same bits.
            return Optional.empty();
        }
    }
}
