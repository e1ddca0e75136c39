package dev.yonder.cli.api;

import static java.util.stream.Collectors.toSet;

import dev.yonder.internal.settings.Setting;
import java.lang.invoke.MethodType;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/** What types, settings and commands promise to users, as lines of text. */
record Promises(List<TypePromises> types, List<Setting> settings, List<CommandLine> commands) {
    private static final Pattern ACCEPTS = Pattern.compile("setting (\\S+) accepts '(.*)'");

    /** The public ones of these top-level classes, with their public nested classes. */
    static List<TypePromises> publicTypes(Collection<Class<?>> classes) {
        Set<String> packages = classes.stream().map(Class::getPackageName).collect(toSet());
        return classes.stream()
                .flatMap(type -> Stream.of(type.getNestMembers()))
                .filter(type -> type.isMemberClass() || type.getEnclosingClass() == null)
                .map(type -> new TypePromises(type, packages))
                .filter(TypePromises::isPublic)
                .toList();
    }

    List<String> baseline() {
        return Stream.of(
                        types.stream().flatMap(TypePromises::own),
                        settings.stream().flatMap(Promises::ofSetting),
                        commands.stream().flatMap(command -> ofCommand(command.getCommandName(), command)))
                .flatMap(lines -> lines)
                .distinct()
                .sorted()
                .toList();
    }

    /** The lines of an earlier baseline that no longer hold. */
    List<String> broken(List<String> baseline) {
        Set<String> kept = Stream.concat(baseline().stream(), types.stream().flatMap(TypePromises::all))
                .collect(toSet());
        return baseline.stream()
                .filter(line -> !kept.contains(line) && !isAcceptedValue(line))
                .toList();
    }

    /** Old values are tried, so that a range may grow. */
    private boolean isAcceptedValue(String line) {
        Matcher parts = ACCEPTS.matcher(line);
        return parts.matches()
                && settings.stream()
                        .anyMatch(setting -> setting.key().equals(parts.group(1)) && accepts(setting, parts.group(2)));
    }

    private static Stream<String> ofSetting(Setting setting) {
        Stream<String> values = Stream.concat(Stream.of(setting.defaultText()), valuesInRefusal(setting))
                .filter(value -> accepts(setting, value))
                .map(value -> "accepts '" + value + "'");
        return Stream.concat(Stream.of("is also " + setting.variable()), values)
                .map(line -> "setting " + setting.key() + " " + line);
    }

    /** A setting that refuses a value names its choices, or its least and greatest values, or its units. */
    private static Stream<String> valuesInRefusal(Setting setting) {
        try {
            setting.parse("?");
            return Stream.of("any text");
        } catch (IllegalArgumentException refusal) {
            String expectation = refusal.getMessage().split("must be", 2)[1];
            return Pattern.compile("[-\\w]+").matcher(expectation).results().map(MatchResult::group);
        }
    }

    private static boolean accepts(Setting setting, String value) {
        try {
            setting.parse(value);
            return true;
        } catch (IllegalArgumentException refused) {
            return false;
        }
    }

    private static Stream<String> ofCommand(String name, CommandLine command) {
        List<ArgSpec> arguments = command.getCommandSpec().args();
        long required = arguments.stream().filter(ArgSpec::required).count();
        Stream<String> own = Stream.concat(
                Stream.of("requires " + required + " of its arguments"),
                arguments.stream().flatMap(Promises::ofArgument));
        return Stream.concat(
                own.map(line -> "command " + name + " " + line),
                command.getSubcommands().entrySet().stream()
                        .filter(entry -> !entry.getValue()
                                .getCommandSpec()
                                .usageMessage()
                                .hidden())
                        .flatMap(entry -> ofCommand(name + " " + entry.getKey(), entry.getValue())));
    }

    private static Stream<String> ofArgument(ArgSpec argument) {
        String value = argument.arity().max() == 0 ? "" : " with a value of " + boxed(argument.auxiliaryTypes()[0]);
        String how = value + (argument.isMultiValue() ? ", repeatedly" : "") + (argument.required() ? ", always" : "");
        Stream<String> names = argument instanceof OptionSpec option ? Stream.of(option.names()) : Stream.of("a word");
        return names.map(name -> "takes " + name + how);
    }

    private static String boxed(Class<?> type) {
        return MethodType.methodType(type).wrap().returnType().getSimpleName();
    }
}
