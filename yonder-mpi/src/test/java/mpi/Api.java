package mpi;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists what programs can see of the classes in a folder, one line each. */
final class Api {
    private static final int SEEN =
            Modifier.PUBLIC | Modifier.PROTECTED | Modifier.STATIC | Modifier.FINAL | Modifier.ABSTRACT;

    private Api() {}

    static List<String> of(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".class"))
                    .map(Api::load)
                    .filter(Api::isVisible)
                    .flatMap(Api::linesOf)
                    .map(line -> line.replaceAll("java\\.lang\\.|java\\.nio\\.|mpi\\.", ""))
                    .sorted()
                    .toList();
        }
    }

    private static Class<?> load(String file) {
        try {
            return Class.forName("mpi." + file.replace(".class", ""), false, Api.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }

    private static boolean isVisible(Class<?> type) {
        return Modifier.isPublic(type.getModifiers())
                && (type.getEnclosingClass() == null || isVisible(type.getEnclosingClass()));
    }

    private static Stream<String> linesOf(Class<?> type) {
        // Programs extend only the abstract classes, so other protected members are not theirs to use.
        int wanted = Modifier.PUBLIC | (Modifier.isAbstract(type.getModifiers()) ? Modifier.PROTECTED : 0);
        Stream<String> members = Stream.<Member[]>of(
                        type.getDeclaredFields(), type.getDeclaredConstructors(), type.getDeclaredMethods())
                .flatMap(Stream::of)
                .filter(member -> (member.getModifiers() & wanted) != 0 && !member.isSynthetic())
                .filter(member -> !member.getName().equals("hashCode"))
                .map(member -> Modifier.toString(member.getModifiers() & SEEN) + " " + describe(member));
        String parents = names(Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces())));
        return Stream.concat(
                        Stream.of(Modifier.toString(type.getModifiers() & SEEN) + " type(" + parents + ")"), members)
                .map(line -> type.getName() + ": " + line);
    }

    private static String describe(Member member) {
        return switch (member) {
            case Field field -> field.getType().getTypeName() + " " + field.getName();
            case Method method -> method.getGenericReturnType().getTypeName() + " " + method.getName() + call(method);
            default -> "new" + call((Constructor<?>) member);
        };
    }

    private static String call(Executable executable) {
        String thrown = names(Stream.of(executable.getExceptionTypes()));
        return "(" + names(Stream.of(executable.getParameterTypes())) + ")"
                + (thrown.isEmpty() ? "" : " throws " + thrown);
    }

    private static String names(Stream<Class<?>> types) {
        return types.map(Class::getTypeName).collect(Collectors.joining(", "));
    }
}
