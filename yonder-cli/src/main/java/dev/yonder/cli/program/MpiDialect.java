package dev.yonder.cli.program;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which package {@code mpi} a program is written for. The two share their classes' names, so a rank can have only one. */
public enum MpiDialect {
    NONE,
    OPEN_MPI,
    MPJ;

    /** Programs call MPI close to their main class, and the search must not read all of a large application. */
    private static final int MOST_CLASSES = 1000;

    private static final Set<String> MPI_CLASSES = Set.of("mpi/MPI", "mpi/Comm", "mpi/Intracomm");
    private static final Set<String> IN_BOTH = Set.of("Init", "Finalize", "queryThread", "clone");
    /** Apart from these, MPJ Express's methods start with a capital, and Open MPI's do not. */
    private static final Map<String, MpiDialect> IRREGULAR =
            Map.of("InitThread", OPEN_MPI, "initThread", MPJ, "isMainThread", MPJ);

    /** Reads the main class and the classes that it leads to, nearest first, until a call gives the dialect away. */
    static MpiDialect of(ClassPath classPath, String main) throws IOException {
        List<String> classes = new ArrayList<>(List.of(main.replace('.', '/')));
        Set<String> seen = new HashSet<>(classes);
        MpiDialect likely = NONE;
        try (URLClassLoader loader = classPath.loader()) {
            for (int next = 0; next < Math.min(classes.size(), MOST_CLASSES); next++) {
                byte[] bytes = read(loader, classes.get(next));
                // A program of Yonder's own API returns here, and so does not pay for loading the class file parser.
                if (likely == NONE && isNative(bytes)) {
                    return NONE;
                }
                for (PoolEntry entry : constantsOf(bytes)) {
                    if (entry instanceof MemberRefEntry call && isCallOfMpi(call)) {
                        if (!IN_BOTH.contains(call.name().stringValue())) {
                            return ofMethod(call.name().stringValue());
                        }
                        likely = OPEN_MPI;
                    } else if (entry instanceof ClassEntry type
                            && isProgramsOwn(type.asInternalName())
                            && seen.add(type.asInternalName())) {
                        classes.add(type.asInternalName());
                    }
                }
            }
        }
        return likely;
    }

    private static byte[] read(URLClassLoader loader, String name) throws IOException {
        try (InputStream in = loader.getResourceAsStream(name + ".class")) {
            return in == null ? new byte[0] : in.readAllBytes();
        }
    }

    private static boolean isNative(byte[] bytes) {
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        return text.contains("dev/yonder/Job") && !text.contains("mpi/MPI");
    }

    private static Iterable<PoolEntry> constantsOf(byte[] bytes) {
        try {
            return bytes.length == 0 ? List.of() : ClassFile.of().parse(bytes).constantPool();
        } catch (IllegalArgumentException malformed) {
            // A rank that loads the class will say what is wrong with it.
            return List.of();
        }
    }

    private static boolean isProgramsOwn(String name) {
        return !name.startsWith("java/") && !name.startsWith("[") && !MPI_CLASSES.contains(name);
    }

    private static boolean isCallOfMpi(MemberRefEntry member) {
        return MPI_CLASSES.contains(member.owner().asInternalName())
                && member.type().charAt(0) == '(';
    }

    private static MpiDialect ofMethod(String name) {
        return IRREGULAR.getOrDefault(name, Character.isUpperCase(name.charAt(0)) ? MPJ : OPEN_MPI);
    }
}
