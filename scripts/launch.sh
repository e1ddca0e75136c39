# shellcheck shell=bash disable=SC2154
# Starts the launcher on the JDK in $jdk, and makes the AOT caches that start it and its ranks sooner.

launcher_collector=-XX:+UseSerialGC launcher_heap=-Xms32m
launcher_flags=(-XX:TieredStopAtLevel=1 -XX:-UsePerfData
    --enable-native-access=ALL-UNNAMED -Dstdout.encoding=UTF-8 -Dstderr.encoding=UTF-8)

# In the C locale a JVM garbles every argument and file name that is not ASCII.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in
C | POSIX) if [[ -n ${LC_ALL:-} ]]; then export LC_ALL=C.UTF-8; else export LC_CTYPE=C.UTF-8; fi ;;
esac

# Whether the shell can load a locale that is of UTF-8. This takes no further process, as the locale command would.
is_utf8_locale() {
    local LC_ALL=C letter=$'\303\251'
    LC_ALL=$1
    ((${#letter} == 1))
} 2>/dev/null

# One category that names a locale which is not installed, as ssh often passes on, puts the whole JVM in the C locale.
# The locale command then complains.
for locale_variable in LANG "${!LC_@}"; do
    case ${!locale_variable:-C} in C | POSIX | C.UTF-8) continue ;; esac
    is_utf8_locale "${!locale_variable}" && continue
    if [[ -n $(locale 2>&1 >/dev/null || :) ]]; then export LC_ALL=C.UTF-8; fi
    break
done

# make_caches CLASS_PATH FOLDER. The caches only save time, so where a JVM cannot make one, jobs do without.
# Running jobs keep the files they have open, so these are replaced and never overwritten.
make_caches() {
    local class_path=$1 folder=$2 name
    local work=$folder/training
    rm -rf "$work" "$folder"/{launcher,rank}.aot
    mkdir "$work"
    # The user's settings, and those of an mpiexec or srun above us, are not meant for these jobs.
    local java=(env -i LC_ALL=C.UTF-8 XDG_CACHE_HOME="$work" "$jdk/bin/java"
        "$launcher_collector" "$launcher_heap" "${launcher_flags[@]}" -cp "$class_path")
    "${java[@]}" dev.yonder.cli.program.RankCache "$work/rank.aot" &
    "${java[@]}" -XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching -XX:AOTCacheOutput="$work/launcher.aot" \
        dev.yonder.cli.Main run -n 1 --timeout 60 "$scripts/Training.java" || rm -f "$work/launcher.aot"
    wait $! || rm -f "$work/rank.aot"
    for name in launcher rank; do
        [[ ! -f $work/$name.aot ]] || mv "$work/$name.aot" "$folder"
    done
    rm -rf "$work"
}

# Whether the options that every JVM takes from the environment match a pattern. An options file may hold anything.
user_may_choose() {
    local pattern="$1|[[:space:]\"']@|VMOptionsFile=|-XX:Flags="
    [[ " ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${_JAVA_OPTIONS:-}" =~ $pattern ]]
}

# launch CLASS_PATH FOLDER ARGUMENT... does not return. FOLDER holds the caches; it is empty if there are none.
launch() {
    local class_path=$1 folder=$2
    shift 2
    local launcher=("$jdk/bin/java" "${launcher_flags[@]}")
    # A JVM refuses to start with two collectors, two caches, or a first heap size above its largest.
    user_may_choose 'Use[[:alnum:]]+GC|AggressiveHeap' || launcher+=("$launcher_collector")
    user_may_choose '-Xm[sx]|HeapSize' || launcher+=("$launcher_heap")
    if [[ -n $folder ]]; then
        if [[ -f $folder/launcher.aot ]] && ! user_may_choose '-Xshare|AOT|Archive|ClassList'; then
            launcher+=(-XX:AOTCache="$folder/launcher.aot" -Xlog:disable)
        fi
        [[ ! -f $folder/rank.aot ]] || launcher+=(-Ddev.yonder.rankCache="$folder/rank.aot")
    fi
    launcher+=(-cp "$class_path" dev.yonder.cli.Main "$@")
    [[ ${1:-} == exec ]] || exec "${launcher[@]}"
    become_rank "${launcher[@]}"
}

# A JVM can neither replace itself nor hand a descriptor on, so it only names the rank's command. Its answer is any
# text for the user and then the words, each led by a zero byte; its status is added as a last word.
become_rank() {
    local answer=() word last
    while IFS= read -r -d '' word; do answer+=("$word"); done < <(
        status=0
        "$@" </dev/null || status=$?
        printf '\0%d\0' "$status"
    )
    last=$((${#answer[@]} - 1))
    printf '%s' "${answer[0]}"
    ((answer[last] == 0 && last > 1)) || exit "${answer[last]}"
    exec "${answer[@]:1:last-1}"
}
