"""The interface in Simplified Chinese, by English text."""

CHINESE = {
    # The menu
    "Fill Selected": "补全所选",
    "Fill Missing...": "补全缺字...",
    "Try Another Version": "换一个版本",
    "Check Selected": "检查所选",
    "Check All": "检查全部",
    "Select Flagged": "选中存疑字形",
    "Accept Selected": "接受所选",
    "Remove Unreviewed Glyphs...": "移除未审阅的字形...",
    # Questions
    "Character set:": "字符集：",
    "Text:": "文本：",
    "None": "无",
    "Fill": "补全",
    "Agree and Fill": "同意并补全",
    "Remove": "移除",
    "Cancel": "取消",
    "Continue": "继续",
    "Continue to the End": "继续直到完成",
    "Stop": "停止",
    "You will not be asked again.": "此后不再询问。",
    "Remove all unreviewed generated glyphs ({count}) from the font? Those you have edited or accepted stay.": (
        "要从字体中移除全部未审阅的生成字形（{count} 个）吗？已修改或已接受的字形会保留。"
    ),
    "Only the master {master} will be filled. Masters filled separately do not interpolate, so a glyph "
    "that you have drawn in no master is set not to export until all its masters are compatible.": (
        "只补全母版 {master}。分别补全的母版无法插值，因此你未在任何母版中绘制的字形将设为不导出，直到各母版兼容。"
    ),
    # The engine's licence notices
    "Licence: the new glyphs derive from fonts under the SIL Open Font License, "
    "so by SIL's reading (OFL FAQ 1.25) a font that holds them is under the OFL too.": (
        "许可：新字形衍生自采用 SIL 开放字体许可证（OFL）的字体。\n"
        "按 SIL 的解释（OFL FAQ 1.25），含有这些字形的字体同样适用 OFL。"
    ),
    "Licence: the new glyphs derive only from this font and your source font, whose licences apply.": (
        "许可：新字形仅衍生自本字体和你指定的源字体，适用它们各自的许可证。"
    ),
    # Progress
    "Starting the engine": "正在启动引擎",
    "Reading the font": "正在读取字体",
    "Studying the drawn glyphs": "正在分析已绘字形",
    "Drawing glyphs": "正在生成字形",
    "Checking glyphs": "正在检查字形",
    "Accepting glyphs": "正在接受字形",
    "Removing glyphs": "正在移除字形",
    # Results
    "Inserted: {count}.": "已插入 {count} 个。",
    "Flagged, and waiting in the background until you accept them: {count}.": (
        "{count} 个存疑，已放入背景层，接受后才会导出。"
    ),
    "Passed: {passed}. Flagged: {flagged}.": "{passed} 个通过，{flagged} 个存疑。",
    "Flagged glyphs: {count}.": "存疑字形共 {count} 个。",
    "Accepted: {count}.": "已接受 {count} 个。",
    "Removed: {count}.": "已移除 {count} 个。",
    "Nothing to fill.": "没有可以补全的字。",
    "None of these characters is missing.": "这些字都不缺。",
    "Stopped. What was finished is kept.": "已停止。已完成的部分已保留。",
    "What was finished is kept.": "已完成的部分已保留。",
    "... and {count} more": "……另有 {count} 项",
    "Skipped {chars}: {reason}": "跳过 {chars}：{reason}",
    "no other good version was found": "没有找到其他合格的版本",
    "it has no closed contours in the foreground": "前景层没有闭合轮廓",
    "another glyph refers to it": "有其他字形引用了它",
    "it shares its glyph with other characters": "它与其他字符共用一个字形",
    "a glyph of its name exists, but lacks its code point": "已有同名字形，但没有这个码位",
    "FontForge has no cidmap that gives it a free CID in {ordering}": (
        "FontForge 没有可为它在 {ordering} 中分配空闲 CID 的 cidmap"
    ),
    # A glyph's comment
    "Generated: {parts}": "已生成：{parts}",
    "Accepted: {parts}": "已接受：{parts}",
    "Flagged: {reason}": "存疑：{reason}",
    "{part} from {donor}": "{part} 取自 {donor}",
    "{part} invented": "{part} 为新绘",
    ", ": "，",
    # Failures
    "Open a font first.": "请先打开一个字体。",
    "Select some Han characters first.": "请先选中一些汉字。",
    "Select some generated or flagged glyphs first.": "请先选中一些生成的或存疑的字形。",
    "Select a generated glyph that you have not edited or accepted.": "请选中一个尚未修改或接受的生成字形。",
    "Choose a character set, or give a text with Han characters in it.": "请选择一个字符集，或输入含有汉字的文本。",
    "There is no Han glyph to check.": "没有可以检查的汉字字形。",
    "The font would have {count} glyphs, and cannot be exported with over 65,535. Fill fewer.": (
        "补全后字体将有 {count} 个字形，超过 65,535 个便无法导出。请少补一些。"
    ),
    "hanfill works on outline fonts, not on Type 3 or stroked ones.": (
        "hanfill 只支持轮廓字体，不支持 Type 3 字体或描边字体。"
    ),
    "Turn off Encoding > Compact first: a CID-keyed font must show all its slots.": (
        "请先关闭编码菜单中的紧凑显示（Compact）：CID 字体必须显示全部位置。"
    ),
    "A newer hanfill has marked this font. Upgrade hanfill to work on it.": (
        "此字体带有较新版本 hanfill 的标记。请先升级 hanfill。"
    ),
    "Another hanfill command is still running.": "另一个 hanfill 命令仍在运行。",
    "hanfill has a bug. Please report this:": "hanfill 出错了。请报告以下信息：",
    "The engine is not installed. Run install.py, then try again.": "引擎尚未安装。请运行 install.py 后重试。",
    "The engine cannot be started: {cause}.": "无法启动引擎：{cause}。",
    "The engine has crashed: {cause}": "引擎已崩溃：{cause}",
    "exit status {status}": "退出状态 {status}",
    "The engine does not match the menus: {cause}.": "引擎与菜单不匹配：{cause}。",
    "The engine did not answer for {seconds:g} seconds, and was ended.": "引擎 {seconds:g} 秒没有响应，已被终止。",
    "Try again. If it keeps happening, run install.py again and restart the editor. Details are in {log}": (
        "请重试。如果问题反复出现，请重新运行 install.py 并重启编辑器。详情见 {log}"
    ),
    "Cannot read {path}: {cause}. Correct or delete that file.": "无法读取 {path}：{cause}。请修正或删除该文件。",
    "Cannot write {path}: {cause}": "无法写入 {path}：{cause}",
    "another version of hanfill wrote it": "它由其他版本的 hanfill 写入",
    "the value of {name} has the wrong type": "{name} 的值类型不对",
}
