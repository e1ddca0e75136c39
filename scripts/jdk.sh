# shellcheck shell=bash
# Finds a JDK 25 or newer. It reads each candidate's release file, since starting a JVM to ask would be slow.

# Sets jdk to the first of the given folders that holds one.
first_jdk() {
    local line
    for jdk in "$@"; do
        [[ -x $jdk/bin/javac && -r $jdk/release ]] || continue
        while read -r line; do
            if [[ $line =~ ^JAVA_VERSION=\"([0-9]+) ]] && ((BASH_REMATCH[1] >= 25)); then
                return 0
            fi
        done <"$jdk/release"
    done
    return 1
}

jdk_on_path() {
    local folders folder java
    IFS=: read -r -a folders <<<"$PATH"
    for folder in "${folders[@]}"; do
        if [[ -x $folder/java ]] && java=$(readlink -f "$folder/java") && first_jdk "${java%/bin/java}"; then
            return 0
        fi
    done
    return 1
}

jdk_in_usual_folders() {
    first_jdk /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
        ~/.sdkman/candidates/java/* ~/.jdks/* \
        {~,}/Library/Java/JavaVirtualMachines/*/Contents/Home \
        {/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home
}

find_jdk() {
    first_jdk "${JAVA_HOME:-/nonexistent}" || jdk_on_path || jdk_in_usual_folders
}

require_jdk() {
    find_jdk && return
    echo "yonder: found no JDK 25 or newer in JAVA_HOME, on PATH or in the usual folders." \
        "Install one (apt install openjdk-25-jdk, or from https://adoptium.net) or point JAVA_HOME at it." >&2
    exit 1
}

require_maven() {
    command -v mvn >/dev/null && return
    echo "yonder: building needs Maven 3.8 or newer on PATH (apt install maven, or https://maven.apache.org)." >&2
    exit 1
}
