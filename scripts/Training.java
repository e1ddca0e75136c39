/** The job that the build runs once, so that the JVM can cache the classes that a launch needs. */
void main() {
    IO.println(List.of("trained").stream().map(word -> word + "!").toList());
}
