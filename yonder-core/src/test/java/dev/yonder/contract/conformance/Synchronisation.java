package dev.yonder.contract.conformance;

import dev.yonder.Window;

/** The ways to order an access to one target behind that target's stores, and ahead of its loads. */
enum Synchronisation {
    FENCE,
    POST_AND_START,
    LOCK,
    LOCK_ALL;

    /** Runs on every rank. This rank accesses {@code target} and is accessed by {@code origin}. */
    void around(Scene scene, int origin, int target, Runnable access) {
        Window window = scene.window();
        switch (this) {
            case FENCE -> {
                window.fence();
                access.run();
                window.fence();
            }
            case POST_AND_START -> {
                window.post(origin);
                window.start(target);
                access.run();
                window.complete();
                window.awaitComplete();
            }
            case LOCK, LOCK_ALL -> {
                scene.job().barrier();
                Scene.during(this == LOCK ? window.lock(target) : window.lockAll(), access);
                scene.job().barrier();
            }
        }
    }

    void aroundRing(Scene scene, Runnable access) {
        around(scene, scene.previous(), scene.next(), access);
    }
}
