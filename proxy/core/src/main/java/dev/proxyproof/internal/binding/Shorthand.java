package dev.proxyproof.internal.binding;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Lets a record be written as a single value. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Shorthand {
  /** The key that the value stands for. */
  String key();

  /** Whether a list may stand for that key too. */
  boolean list() default false;

  /** When set, the only value accepted; it stands for {@code key: false}. */
  String off() default "";
}
