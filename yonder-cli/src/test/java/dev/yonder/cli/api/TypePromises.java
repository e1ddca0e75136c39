package dev.yonder.cli.api;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a public type promises to programs, a line for each promise. The lines are chosen so that a change which breaks
 * a program's source or its classes takes one away, and the usual ways to grow take none.
 */
record TypePromises(Class<?> type, Set<String> packages) {
    /** Whether programs can name the type. */
    boolean isPublic() {
        Class<?> outer = type.getDeclaringClass();
        return packages.contains(type.getPackageName())
                && isVisible(type.getModifiers())
                && (outer == null || of(outer).isPublic());
    }

    /** The lines for a baseline, which leave inherited members to the public types that declare them. */
    Stream<String> own() {
        return lines(owner -> owner.equals(type) || !of(owner).isPublic());
    }

    /** With inherited members, since a member may move up. */
    Stream<String> all() {
        return lines(_ -> true);
    }

    TypePromises of(Class<?> other) {
        return new TypePromises(other, packages);
    }

    private Stream<String> lines(Predicate<Class<?>> listed) {
        Stream<String> members = ancestry(type).filter(listed).flatMap(this::membersFrom);
        return Stream.concat(shape(), members).map(line -> type.getName() + " " + line);
    }

    private Stream<String> shape() {
        Stream.Builder<String> lines = Stream.builder();
        boolean inner = type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
        lines.add("is " + access(type.getModifiers()) + (inner ? "inner " : "") + kind()
                + variables(type.getTypeParameters()));
        ancestry(type)
                .flatMap(TypePromises::parents)
                .filter(parent -> !parent.equals(Object.class))
                .filter(parent -> isOfJdk(raw(parent)) || of(raw(parent)).isPublic())
                .forEach(parent -> lines.add("is a " + parent.getTypeName()));
        if (type.isRecord()) {
            lines.add("has the components " + list(List.of(type.getRecordComponents()), part -> part.getName()));
        }
        if (isExtensible()) {
            lines.add("can be extended by implementing " + list(abstractMethods(), Function.identity()));
        }
        return lines.build();
    }

    private String kind() {
        if (type.isInterface()) {
            return type.isAnnotation() ? "annotation" : "interface";
        }
        return type.isEnum() ? "enum" : type.isRecord() ? "record" : "class";
    }

    private boolean isExtensible() {
        return !type.isSealed()
                && !Modifier.isFinal(type.getModifiers())
                && (type.isInterface()
                        || Stream.of(type.getDeclaredConstructors())
                                .anyMatch(maker -> isVisible(maker.getModifiers())));
    }

    private List<String> abstractMethods() {
        Stream<Method> notPublic = ancestry(type)
                .flatMap(owner -> Stream.of(owner.getDeclaredMethods()))
                .filter(method -> !Modifier.isPublic(method.getModifiers()));
        return Stream.concat(Stream.of(type.getMethods()), notPublic)
                .filter(method -> Modifier.isAbstract(method.getModifiers()))
                .map(method -> method.getName() + parameters(method))
                .distinct()
                .sorted()
                .toList();
    }

    private Stream<String> membersFrom(Class<?> owner) {
        boolean own = owner.equals(type);
        // Constructors and an interface's static methods are not inherited.
        Stream<Member> methods = Stream.of(owner.getDeclaredMethods())
                .filter(method -> own || !(owner.isInterface() && Modifier.isStatic(method.getModifiers())))
                .map(Member.class::cast);
        Stream<Member> constructors = own ? Stream.<Member>of(owner.getDeclaredConstructors()) : Stream.empty();
        return Stream.concat(Stream.concat(methods, constructors), Stream.of(owner.getDeclaredFields()))
                .filter(member -> !member.isSynthetic() && isVisible(member.getModifiers()))
                .map(member -> access(member.getModifiers())
                        + (Modifier.isStatic(member.getModifiers()) ? "static " : "")
                        + describe(member));
    }

    private String describe(Member member) {
        boolean fixed = Modifier.isFinal(member.getModifiers());
        return switch (member) {
            case Field field ->
                (fixed ? "final " : "") + field.getName() + ": "
                        + field.getGenericType().getTypeName() + constant(field);
            case Method method ->
                ((fixed && isExtensible()) ? "final " : "") + method.getName() + parameters(method) + ": "
                        + method.getGenericReturnType().getTypeName() + checkedExceptions(method);
            case Constructor<?> maker ->
                (Modifier.isAbstract(type.getModifiers()) ? "super" : "new")
                        + parameters(maker)
                        + checkedExceptions(maker);
            default -> throw new IllegalArgumentException(member.toString());
        };
    }

    /** Compilers copy such a value into their programs. Reflection cannot tell it from one that is computed. */
    private static String constant(Field field) {
        Class<?> owner = field.getDeclaringClass();
        try (InputStream bytes = owner.getResourceAsStream("/" + owner.getName().replace('.', '/') + ".class")) {
            return ClassFile.of().parse(bytes.readAllBytes()).fields().stream()
                    .filter(model -> model.fieldName().equalsString(field.getName()))
                    .flatMap(model -> model.findAttribute(Attributes.constantValue()).stream())
                    .map(value -> " = " + value.constant().constantValue())
                    .collect(joining());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String parameters(Executable executable) {
        String types = list(List.of(executable.getGenericParameterTypes()), Type::getTypeName);
        return variables(executable.getTypeParameters())
                + (executable.isVarArgs() ? types.replaceFirst("\\[]\\)$", "...)") : types);
    }

    private static String checkedExceptions(Executable executable) {
        return Stream.of(executable.getExceptionTypes())
                .filter(thrown -> !RuntimeException.class.isAssignableFrom(thrown))
                .map(thrown -> " throws " + thrown.getName())
                .sorted()
                .collect(joining());
    }

    private static String variables(TypeVariable<?>[] variables) {
        return Stream.of(variables)
                .map(variable -> "<" + variable + list(List.of(variable.getBounds()), Type::getTypeName) + ">")
                .collect(joining());
    }

    private static <T> String list(List<T> items, Function<T, String> name) {
        return items.stream().map(name).collect(joining(", ", "(", ")"));
    }

    /** The type and its supertypes, less the JDK's, which may differ from one JDK to the next. */
    private static Stream<Class<?>> ancestry(Class<?> type) {
        return Stream.concat(
                Stream.of(type),
                parents(type)
                        .map(TypePromises::raw)
                        .filter(parent -> !isOfJdk(parent))
                        .flatMap(TypePromises::ancestry));
    }

    private static Stream<Type> parents(Class<?> type) {
        return Stream.concat(Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()));
    }

    private static Class<?> raw(Type type) {
        return (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
    }

    private static boolean isOfJdk(Class<?> type) {
        return type.getName().startsWith("java.");
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    private static String access(int modifiers) {
        return Modifier.isProtected(modifiers) ? "protected " : "";
    }
}
