# shellcheck shell=bash disable=SC2154
# Keeps the launcher in $build up to date with the sources in $root, for the JDK in $jdk.

is_built() {
    local built_with
    [[ -f $build/stamp ]] && read -r built_with <"$build/stamp" && [[ $built_with == "$jdk" ]] &&
        [[ -z $(find "$root"/pom.xml "$root"/*/pom.xml "$root"/*/src/main "$jdk/release" \
            -newer "$build/stamp" -print -quit) ]]
}

build_launcher() {
    require_maven
    echo "yonder: building (on first use and after a change to the sources)..." >&2
    rm -f "$build/stamp"
    # The stamp is dated before the build, so that an edit during the build is noticed.
    echo "$jdk" >"$build/started"
    if ! (cd "$root" && JAVA_HOME=$jdk mvn --batch-mode --quiet -Dmaven.test.skip=true package) >"$build/log" 2>&1; then
        cat "$build/log" >&2
        echo "yonder: the build failed" >&2
        exit 1
    fi
    # Jobs that are running keep the files they have open, so these are replaced and never overwritten.
    rm -rf "${build:?}/lib"
    mkdir -p "$build/lib/mpj"
    cp "$root"/yonder-cli/target/yonder-cli.jar "$root"/yonder-cli/target/lib/*.jar "$build/lib"
    # The launcher's own class path must not have both dialects of package mpi.
    mv "$build/lib/yonder-mpj.jar" "$build/lib/mpj"
    make_caches "$build/lib/*" "$build" >>"$build/log" 2>&1
    mv "$build/started" "$build/stamp"
}

ensure_built() {
    is_built && return
    if ! mkdir -p "$build" 2>/dev/null || [[ ! -w $build ]]; then
        echo "yonder: a build is needed, but $build is not writable" >&2
        exit 1
    fi
    {
        # macOS has no flock; there, two first runs at once both build.
        if command -v flock >/dev/null; then flock 9; fi
        # Standard input is the job's.
        is_built || build_launcher </dev/null 9>&-
    } 9>"$build/lock"
}
