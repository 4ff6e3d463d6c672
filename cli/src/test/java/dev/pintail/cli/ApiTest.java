package dev.pintail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each module declares its API in {@code api.txt}, so that no change to it goes unseen. */
class ApiTest {
  private static final Set<String> ALWAYS_THERE =
      Set.of("equals", "hashCode", "toString", "values", "valueOf");

  @ParameterizedTest
  @EnumSource
  void theApiIsTheDeclaredOne(ProductModule module) throws IOException {
    List<String> built = new ArrayList<>();
    for (Class<?> type : apiOf(module)) {
      built.add(type.getName() + ": " + shortened(header(type)));
      membersOf(type)
          // Only the module itself has what such a constructor takes.
          .filter(member -> !signature(member).contains(".internal."))
          .map(member -> "  " + shortened(signature(member)))
          .sorted()
          .forEach(built::add);
    }
    Path folder = Path.of("..", module.folder());
    Files.createDirectories(folder.resolve("target"));
    Files.write(folder.resolve("target/api.txt"), built);

    Set<String> declared = qualified(Files.readAllLines(folder.resolve("api.txt")));
    Set<String> found = qualified(built);
    assertThat(
            Stream.concat(
                declared.stream().filter(line -> !found.contains(line)).map("\nremoved "::concat),
                found.stream().filter(line -> !declared.contains(line)).map("\nadded "::concat)))
        .as("Changes to the API. To accept them: cp %1$s/target/api.txt %1$s/", module.folder())
        .isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void theApiShowsNothingInternal(ProductModule module) {
    assertThat(apiOf(module)).map(ApiTest::header).noneMatch(text -> text.contains(".internal."));
    assertThat(
            apiOf(module).stream()
                .flatMap(ApiTest::membersOf)
                .filter(member -> !(member instanceof Constructor))
                .filter(member -> signature(member).contains(".internal.")))
        .isEmpty();
  }

  private static List<Class<?>> apiOf(ProductModule module) {
    return module.classes().stream()
        .filter(type -> !ProductModule.isInternal(type))
        .sorted(Comparator.comparing(JavaClass::getName))
        .<Class<?>>map(JavaClass::reflect)
        .filter(ApiTest::isReachable)
        .toList();
  }

  private static boolean isReachable(Class<?> type) {
    return Modifier.isPublic(type.getModifiers())
        && (type.getEnclosingClass() == null || isReachable(type.getEnclosingClass()));
  }

  private static Stream<Member> membersOf(Class<?> type) {
    return Stream.<Member[]>of(
            type.getDeclaredFields(), type.getDeclaredConstructors(), type.getDeclaredMethods())
        .flatMap(Arrays::stream)
        .filter(member -> (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0)
        .filter(member -> !member.isSynthetic() && !isAlwaysThere(member));
  }

  private static boolean isAlwaysThere(Member member) {
    return ALWAYS_THERE.contains(member.getName())
        && (!member.getName().startsWith("value") || member.getDeclaringClass().isEnum());
  }

  private static String header(Class<?> type) {
    String kind =
        type.isInterface()
            ? "interface"
            : type.isEnum() ? "enum" : type.isRecord() ? "record" : "class";
    List<String> parents =
        Stream.concat(
                Stream.ofNullable(kind.equals("class") ? type.getGenericSuperclass() : null),
                Arrays.stream(type.getGenericInterfaces()))
            .filter(parent -> !parent.equals(Object.class))
            .map(Type::getTypeName)
            .toList();
    return parents.isEmpty() ? kind : kind + " that is " + String.join(", ", parents);
  }

  private static String signature(Member member) {
    String text =
        member instanceof Method method
            ? method.toGenericString()
            : member instanceof Field field
                ? field.toGenericString()
                : ((Constructor<?>) member).toGenericString();
    return text.replace(member.getDeclaringClass().getName() + ".", "");
  }

  private static String shortened(String signature) {
    return signature.replaceAll("\\b(public |final |synchronized |([a-z0-9]+\\.)+(?=[A-Z]))", "");
  }

  /** Each member with the name of its type. */
  private static Set<String> qualified(List<String> listing) {
    Set<String> lines = new TreeSet<>();
    String type = "";
    for (String line : listing) {
      boolean member = line.startsWith(" ");
      type = member ? type : line.substring(0, line.indexOf(':'));
      lines.add(member ? type + ": " + line.strip() : line);
    }
    return lines;
  }
}
